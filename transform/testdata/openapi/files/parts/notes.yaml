list:
  get:
    responses: &linked
      200:
        links:
          note: {$ref: "../api.yaml#/components/links/Note"}
          lost: {operationId: nobody}
  post:
    responses:
      <<: *linked
      400: {}
one:
  operationId: getNote
