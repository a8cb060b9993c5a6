"""Register architectures of your own here, or name another file with `--vars.code`."""
