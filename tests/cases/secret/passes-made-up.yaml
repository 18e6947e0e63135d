memories:
  a.md: {body: '{"username": "testuser", "password": "Test1234!"}'}
findings:
- a.md:8 note [a password or key (1)] holds what looks like a password or key
