# Synthetic.
adapters:
  junie:
    cli: { source: managed, version: 2651.4 }
    effort: high
    configContent: { byok: { openai: <KEY> } }
    policy:
      rules: [{ tool: Bash, match: "git push", decision: deny }]
    network: { proxy: "http://proxy.example:8080", noProxy: [example.com] }
    passEnv: [JAVA_HOME]
    limits: { turnTimeout: 30m, maxRecordBytes: 100 }
