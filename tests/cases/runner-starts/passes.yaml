base: installed
