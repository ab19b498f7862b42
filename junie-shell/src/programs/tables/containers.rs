//! Containers and clusters.

use super::network::is_remote;
use crate::file_use::Access::{ReadTree, Write};
use crate::programs::arguments::Arguments;
use crate::programs::program::{Files, Program, Runs, program};
use crate::risk::Risk::{Credentials, Data, Live, Publish};

pub(super) const PROGRAMS: &[Program] = &[
    program("docker podman nerdctl buildah")
        .valued("-H --host --context --config -l --log-level --file -p --project-name --profile --env-file -e --env --name --format")
        .files(copied)
        .also_runs(Runs::Container)
        .asks(&[
            ("push", Publish),
            ("image|manifest|compose|plugin push", Publish),
            ("compose .. push|publish !run|exec", Publish),
            ("build|buildx|compose --push", Publish),
            ("build|buildx --output=*push=true*|type=registry*", Publish),
            ("buildx imagetools create", Publish),
            ("stack|service|swarm|node deploy|create|update|scale|rm|remove|rollback|leave", Live),
            ("-H|--host|--context=ssh:*|*prod*|*staging* .. up|down|run|rm|stop|restart|kill", Live),
            ("system|volume prune|reset", Data),
            ("volume rm|remove", Data),
            ("compose .. down -v|--volumes", Data),
        ])
        .reads(&["$ -v", "ps|images|version|info|logs|inspect|history|top|port", "container|image|volume|network ls|list|inspect", "compose ps|ls|logs|version"]),
    program("docker-compose podman-compose")
        .valued("-f --file -p --project-name --profile --env-file")
        .runs(Runs::Container)
        .asks(&[("push", Publish), ("down -v|--volumes", Data)]),
    program("skopeo crane oras ko cosign").asks(&[("copy|cp|push|sync|delete|publish|apply|sign", Publish)]),
    program("kubectl oc k")
        .network()
        .valued("-n --namespace --context --kubeconfig --cluster --user -s --server -o --output -l --selector -c --container")
        .inputs("--from-file --from-env-file")
        .asks(&[
            ("apply|create|delete|replace|patch|edit|scale|autoscale|expose|run|set|label|annotate !view-last-applied !--list|--local", Live),
            ("drain|cordon|uncordon|taint|exec|cp|debug|certificate|new-app|start-build", Live),
            ("rollout restart|undo|pause|resume", Live),
            ("get secret|secrets|secret/*|secrets/* -o|--output", Credentials),
            ("config view --raw", Credentials),
        ]),
    program("helm")
        .network()
        .valued("-n --namespace --kube-context --kubeconfig -f --values --set")
        .asks(&[("install|upgrade|uninstall|delete|del|un|rollback", Live), ("push|cm-push", Publish)]),
    program("helmfile skaffold kapp tilt").valued("-e -f").asks(&[("apply|sync|destroy|delete|deploy|run", Live)]),
    program("argocd").network().asks(&[("app|appset|proj|cluster sync|create|delete|set|rollback|patch|add|rm", Live)]),
    program("flux istioctl linkerd velero").network().asks(&[("bootstrap|install|uninstall|reconcile|create|delete|suspend|resume|upgrade", Live)]),
    program("eksctl kops").network().asks(&[("create|delete|upgrade|update|scale|drain|rolling-update", Live)]),
];

/// The side of `docker cp` that is on this machine.
fn copied(arguments: &Arguments<'_>) -> Files {
    let mut words = arguments
        .operands()
        .skip_while(|word| matches!(word.text.as_str(), "container" | "compose"));
    if words
        .next()
        .is_none_or(|subcommand| subcommand.text != "cp")
    {
        return Files::new();
    }
    words
        .cloned()
        .zip([ReadTree, Write])
        .filter(|(path, _)| !is_remote(path))
        .collect()
}
