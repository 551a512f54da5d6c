openapi: 3.0.0
paths:
  /notes: {$ref: parts/notes.yaml#/list}
  /notes/{id}:
    get: {$ref: parts/notes.yaml#/one}
components:
  links:
    Note:
      operationRef: parts/notes.yaml#/one
      parameters: {id: $response.body#/id}
