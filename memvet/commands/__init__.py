"""The commands. In each module, the docstring is the help, `add_arguments` declares the options, `run` does the job."""
