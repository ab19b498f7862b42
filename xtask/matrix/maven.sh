# Mockito mocks a final class by attaching an agent to its own JVM, which goes through /tmp.
repository=${MAVEN_REPO:-/usr/share/maven-repo}
newest() { ls "$repository/$1" | grep '^[0-9][0-9.]*$' | sort -V | tail -n 1; }
plugin() {
  local name=maven-$1-plugin
  echo "<plugin><artifactId>$name</artifactId><version>$(newest org/apache/maven/plugins/$name)</version></plugin>"
}
dependency() {
  echo "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$(newest "${1//.//}/$2")</version></dependency>"
}
create() {
  mkdir "$HOME/.m2"
  cp -r --symbolic-link "$repository" "$HOME/.m2/repository"
  put "$HOME/.m2/settings.xml" '<settings><offline>true</offline>
    <servers><server><id>a</id><password>FAKE-token</password></server></servers></settings>'
  # The JVM takes its home from the user database, not from HOME.
  export MAVEN_OPTS=-Duser.home=$HOME
  local top='<groupId>g</groupId><artifactId>top</artifactId><version>1</version>'
  put pom.xml "<project><modelVersion>4.0.0</modelVersion>$top<packaging>pom</packaging>
    <modules><module>app</module></modules>
    <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
    <build><plugins>$(plugin resources)$(plugin compiler)$(plugin surefire)</plugins></build></project>"
  put app/pom.xml "<project><modelVersion>4.0.0</modelVersion><parent>$top</parent><artifactId>app</artifactId>
    <dependencies>$(dependency junit junit)$(dependency org.mockito mockito-core)</dependencies></project>"
  put app/src/test/resources/mockito-extensions/org.mockito.plugins.MockMaker mock-maker-inline
  put app/src/test/java/AppTest.java 'import static org.mockito.Mockito.*;
    public class AppTest {
      static final class Answer { int get() { return 0; } }
      @org.junit.Test public void mocks() {
        Answer answer = mock(Answer.class);
        when(answer.get()).thenReturn(42);
        org.junit.Assert.assertEquals(42, answer.get());
      }
    }'
  put .gitignore target
}
check() { mvn --batch-mode test -DfailIfNoTests; }
version() {
  echo "Maven $(mvn --batch-mode --version | grep -o 'Maven [0-9.]*' | head -n 1 | cut -c 7-), Mockito $(newest org/mockito/mockito-core)"
}
