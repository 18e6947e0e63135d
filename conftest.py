pytest_plugins = ["memvet.plugin"]
