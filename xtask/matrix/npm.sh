create() { node_project; }
install() { npm install --offline; }
check() { npm install --offline; enter_app; npm test; }
version() { echo "npm $(npm --version)"; }
