"""One module for each command: its docstring is the help, `add_arguments` declares the options, `run` does the job."""
