base: native
memories:
  deploy-checklist.md: {body: "[[Finish the job]], [[SHOP-12]], [[to-write]] and [[also-to-write]]\n\n## Finish the job"}
  b.md: {body: "[[deploy-cheklist]] and [gone](gone.md)"}
findings:
- deploy-checklist.md:8 note [to-write] links to `to-write`, and no memory has that name (1 more like it here)
- b.md:8 warning [deploy-cheklist] links to `deploy-cheklist`, and no memory has that name
- b.md:8 warning [gone.md] links to `gone.md`, and no memory has that name
