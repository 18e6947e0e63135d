base: native
status: not-applicable
