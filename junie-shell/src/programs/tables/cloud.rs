//! Infrastructure as code, clouds and hosting.

use crate::programs::arguments::Arguments;
use crate::programs::program::{Program, Runs, program};
use crate::risk::Risk::{self, Credentials, Data, Live, Merge, Publish};
use crate::wildcard::matches_any;

pub(super) const PROGRAMS: &[Program] = &[
    program("terraform tofu terragrunt")
        .long_options()
        .valued("-var -var-file -target")
        .outputs("-out")
        .asks(&[
            ("apply|destroy|import|taint|untaint|force-unlock|refresh !-help", Live),
            ("run-all|run apply|destroy", Live),
            ("state rm|mv|push|replace-provider", Live),
            ("workspace delete", Live),
        ])
        .reads(&["version"]),
    program("pulumi")
        .valued("-s --stack -C --cwd")
        .asks(&[("up|update|destroy|down|import|refresh|cancel !--preview-only", Live), ("stack|state rm|delete", Live), ("--show-secrets", Credentials)]),
    program("cdk aws-cdk cdktf sam serverless sls sst copilot amplify azd kamal eb nomad dep")
        .valued("--profile --stage")
        .asks(&[("deploy|destroy|remove|delete|bootstrap|sync|publish|push|up|down|rollback|terminate|run|stop !list", Live), ("* deploy|deploy:*|run|delete|destroy|stop", Live)]),
    program("cap").asks(&[("* deploy|deploy:* !deploy:check", Live)]),
    program("surge").asks(&[("* !list|whoami|login|token", Live)]),
    program("packer").asks(&[("build", Live)]),
    program("ansible-playbook").asks(&[("* !-C|--check|--syntax-check|--list-tasks|--list-hosts|--list-tags", Live)]),
    program("ansible").valued("-m -a -i").asks(&[("-a|--args !-C|--check", Live)]),
    program("ansible-vault").asks(&[("view|decrypt", Credentials)]),
    program("aws")
        .network()
        .valued("--profile --region --endpoint-url --output --query --exclude --include --acl --sse --storage-class")
        .asks(&[
            ("configure export-credentials", Credentials),
            ("configure get *key*|*token*", Credentials),
            ("* get-secret-value|get-login-password|get-session-token", Credentials),
            ("ssm --with-decryption", Credentials),
            ("s3 rm|rb|mb|mv|website", Live),
            ("s3 cp|sync * .. s3://*", Live),
            // `\0` stands for what the line does not show.
            ("s3 cp|sync * .. \0* !s3://*", Live),
        ])
        .asks_if(aws_risk),
    program("gcloud az doctl hcloud linode-cli oci ibmcloud scw openstack civo vultr-cli exo aliyun yc")
        .network()
        .valued("--project --region --zone -n --name -g --resource-group --format --filter --query -o")
        .asks(&[
            (".. print-access-token|print-identity-token|get-access-token", Credentials),
            ("secrets versions access", Credentials),
            ("keyvault secret show", Credentials),
            ("repos pr update --status=completed", Merge),
            ("storage cp|rsync * .. gs://*", Live),
            ("acr build !--no-push", Publish),
        ])
        .asks_if(verb_risk),
    program("gsutil s3cmd s5cmd rclone mc azcopy ossutil")
        .network()
        .asks(&[("rm|rb|mb|mv|del|delete|deletefile|remove|purge|put|move", Live), ("cp|rsync|sync|copy|copyto * .. *:*", Live)]),
    program("bq").network().asks(&[("rm", Data), ("load|mk|update", Live)]),
    program("vercel vc")
        .valued("-t --token -S --scope --cwd")
        .asks(&[("$ !-v|-h|--version", Live), ("deploy|redeploy|promote|rollback|remove|rm|.", Live), ("--prod !build|pull|ls|list", Live), ("* add|rm|remove|set|del|delete", Live)]),
    program("netlify netlify-cli ntl firebase firebase-tools fly flyctl wrangler railway supabase heroku render convex dokku")
        .network()
        .valued("-a --app --project -e --env")
        .also_runs(Runs::Guess)
        .asks(&[
            ("deploy|launch|publish|up|destroy|delete|rollback|restart|scale|redeploy|down !show|list", Live),
            ("*:deploy|*:destroy|*:delete|*:set|*:unset|*:scale|*:restart|*:rollback|*:reset|*:release|*:push|*:disable|*:create|*:remove|*:promote", Live),
            ("* .. deploy|publish|push|destroy|delete|remove|rm|set|unset|put|upload|restart !--local !list|logs|new|serve", Live),
            ("d1 migrations apply !--local", Live),
            ("machine|machines stop|kill|update|run", Live),
            ("d1 --remote !list|export|info", Live),
            ("auth:token", Credentials),
            ("db reset", Data),
        ]),
    program("doppler infisical").network().also_runs(Runs::Guess).asks(&[("secrets set|delete|upload", Live), ("secrets|export !--only-names", Credentials)]),
    program("vault consul")
        .network()
        .asks(&[("read", Credentials), ("kv get", Credentials), ("write|delete", Live), ("kv put|patch|delete|destroy", Live)]),
    program("sentry-cli").asks(&[("releases new|finalize", Publish)]),
];

/// The service is followed by an operation, and those that change nothing have a few prefixes.
fn aws_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    let (service, operation) = (&arguments.operand(0)?.text, &arguments.operand(1)?.text);
    let harmless = "describe* get* list* head-* batch-get-* lookup-* search* filter-* validate-* estimate-* \
        simulate-* scan query select* tail wait help update-kubeconfig start-query stop-query package check-* detect-* \
        preview-* download-* test-*";
    let mut endpoints = arguments.values("--endpoint-url");
    if endpoints.any(|address| matches_any("*://localhost:* *://127.0.0.1:*", &address.text)) {
        return None;
    }
    (!matches_any("s3 configure sso help", service) && !matches_any(harmless, operation))
        .then_some(Live)
}

/// Groups are followed by a verb, at any depth.
fn verb_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    let verbs = "create* delete* deploy update* patch remove* rm add-* set set-* start stop restart reset resize scale \
        upgrade import restore enable disable submit up swap deallocate purge upload* publish apply destroy \
        promote rollback failover execute terminate launch reboot config-zip approve sync";
    let is_local = matches_any(
        "config auth components account extension login help bicep",
        &arguments.operand(0)?.text,
    );
    let mut words = arguments
        .operands()
        // `gcloud deploy` is a group.
        .skip(usize::from(arguments.operand(0)?.text == "deploy"))
        .take_while(|word| !matches_any("list* describe show* get* read what-if", &word.text));
    (!is_local && words.any(|word| matches_any(verbs, &word.text))).then_some(Live)
}
