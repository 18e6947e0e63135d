base: by-hand
shell: mv Development code && ln -s code Development
