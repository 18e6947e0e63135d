memories:
  a.md: {body: "RS256. [confidence: established — see ADR-012]\nCQRS. [confidence: speculative]\nWrite `[confidence: TIER]`."}
