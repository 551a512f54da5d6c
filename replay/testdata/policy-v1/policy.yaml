cpnx-policy: 1
identity: field:user
trusted: [root]
names:
  number:
  - in: GET /me
    name: /id
objects:
  user:
    id-names: user
    private:
    - PUT /users/{name}/password
  folder:
    shown:
    - in: GET /folders
      id: /id
      member: caller
    private:
    - GET /folders/{id}
  note:
    shown:
    - in:
      - POST /notes
      - GET /notes/{id}
      - PATCH /notes/{id}
      id: /id
      owner: {number: /author}
      parent: {folder: /folder}
      public-if: {/visibility: [public]}
    owner-only:
    - DELETE /notes/{id}
    private:
    - PATCH /notes/{id}
    private-unless-public:
    - GET /notes/{id}
    private-if-refused:
    - GET /notes/{id}/likes
