base: installed
shell: rm -f .local/bin/memvet
