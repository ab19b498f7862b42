//! Databases, and the stores that hold secrets.

use crate::arg::Arg;
use crate::programs::arguments::Arguments;
use crate::programs::output::NEW_TEMPORARY;
use crate::programs::program::{Program, Runs, program};
use crate::programs::scripts::destroys_data;
use crate::risk::Risk::{self, Credentials, Data, Live};
use crate::wildcard::matches_any;

const OUTPUT_STYLES: &str = "-header -column -csv -json -line -table -box -bail -batch";

pub(super) const PROGRAMS: &[Program] = &[
    program("psql mysql mariadb mongo mongosh sqlcmd clickhouse-client cqlsh")
        .valued("-c --command -e --execute --eval -Q -q --query")
        .statements()
        .asks_if(statement_risk),
    program("sqlite3 duckdb")
        .long_options()
        .statements()
        .asks_if(|arguments| {
            arguments
                .operands()
                .any(|statement| destroys_data(&statement.text))
                .then_some(Data)
        })
        .scope(|arguments| {
            let attaches = |word: &Arg| matches_any("*attach* *.open*", &word.text);
            let file = arguments.operand(0).filter(|_| {
                arguments.flags.iter().all(|flag| flag.is(OUTPUT_STYLES))
                    && !arguments.all.iter().any(attaches)
            })?;
            Some(match file.text.as_str() {
                ":memory:" | "" => Arg::literal(NEW_TEMPORARY),
                _ => file.clone(),
            })
        }),
    program("drizzle-kit").asks(&[("push|push:* --force", Data)]),
    program("knex").asks(&[("migrate:rollback --all", Data)]),
    program("dbt")
        .valued("-t --target")
        .asks(&[("run|build|seed|snapshot -t|--target=prod*", Live)]),
    program("alembic").asks(&[("downgrade base", Data)]),
    program("dropdb dropuser").asks(&[("*", Data)]),
    program("mysqladmin").asks(&[(".. drop", Data), (".. shutdown", Live)]),
    program("pg_restore mongorestore").asks(&[("-c|--clean|--drop", Data)]),
    program("pg_dump").outputs("-f --file"),
    program("redis-cli valkey-cli")
        .valued("-h -p -a -n -u")
        .asks(&[("flushall|flushdb", Data), ("shutdown", Live)]),
    program("prisma").asks(&[
        ("migrate reset", Data),
        ("db push --force-reset|--accept-data-loss", Data),
        ("migrate deploy", Live),
    ]),
    program("flyway liquibase diesel sqlx sequelize sequelize-cli typeorm django-admin").asks(&[
        (
            ".. clean|dropAll|drop-all|db:drop|schema:drop|flush|db:migrate:undo:all",
            Data,
        ),
        ("database drop|reset", Data),
    ]),
    program("security").asks(&[(
        "find-generic-password|find-internet-password|dump-keychain|export",
        Credentials,
    )]),
    program("secret-tool pass gopass op bw")
        .also_runs(Runs::Guess)
        .asks(&[
            ("lookup|show|read|get", Credentials),
            ("item get", Credentials),
        ]),
    program("gpg").outputs("-o --output").asks(&[(
        "--export-secret-keys|--export-secret-subkeys !--export",
        Credentials,
    )]),
    program("sops")
        .also_runs(Runs::EachLine)
        .asks(&[("-d|--decrypt", Credentials), ("decrypt", Credentials)]),
    program("openssl")
        .long_options()
        .inputs("-in")
        .outputs("-out -keyout")
        .reads(&["version"]),
    program("dotenv dotenvx")
        .valued("-e -f")
        .runs(Runs::Tool("run,")),
];

fn statement_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    let mut statements = arguments.values("-c --command -e --execute --eval -Q -q --query");
    statements
        .any(|statement| destroys_data(&statement.text))
        .then_some(Data)
}
