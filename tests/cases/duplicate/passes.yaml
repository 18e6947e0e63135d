memories:
  a.md: {body: "Deploys go through the staging cluster first, and the smoke tests have to pass there before anyone promotes the build to production."}
  same-topic.md: {body: "The staging cluster is rebuilt each night, so smoke tests that run there before six in the morning often fail."}
  archive/twin.md: {body: "Deploys go through the staging cluster first, and the smoke tests have to pass there before anyone promotes the build to production."}
