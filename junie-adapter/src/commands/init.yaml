# Your settings for junie-adapter, in every project. `--config` and flags go on top of them.
# The defaults are safe, so everything here is a comment. Remove the `#` from what you need.
# `junie-adapter schema` lists every key, and `junie-adapter doctor` checks the result.

# The preset asks before a tool call that does lasting harm. Others: read-only, none.
# policy:
#   preset: guarded

# Junie may write the project, and cannot read your credentials. Other modes: workspace,
# read-only, off.
# sandbox:
#   mode: auto
#   write: [~/scratch]
#   hide: [~/Documents]

# Git and the project's tools get your settings, and download into the project's own cache.
# A tool that you name here writes your own download cache instead.
# share: [npm, cargo, maven, gradle, go, python]

# Variables that Junie's commands need. A secret's value is masked like a key.
# passEnv: [DATABASE_NAME]
# passSecrets: [NPM_TOKEN]

# To use a provider's key, such as OPENAI_API_KEY, and not JUNIE_API_KEY:
# provider: openai
