memories:
  tier.md: {body: "**Confidence:** certain"}
  bare.md: {body: "## Decision\n\nOne database.\n\n**Confidence:** established"}
  cited.md: {body: "## Decision\n\nOne database, as ADR-4 says.\n\n**Confidence:** established"}
  unfilled.md: {body: "**Confidence:** established (proven), emerging (seen) or speculative (tried)."}
findings:
- tier.md:8 note [certain] has the unknown confidence tier `certain`
- bare.md:12 note [established] calls something established, with no reference
- unfilled.md:8 note [template] still lists all three confidence tiers
