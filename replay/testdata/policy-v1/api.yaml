openapi: 3.0.0
info: {title: Notes}
paths:
  /me: {get: {}}
  /users/{name}/password: {put: {}}
  /folders: {get: {}}
  /folders/{id}: {get: {}}
  /notes: {post: {}}
  /notes/{id}: {get: {}, patch: {}, delete: {}}
  /notes/{id}/likes: {get: {}}
  /tags/{id}: {get: {}}
