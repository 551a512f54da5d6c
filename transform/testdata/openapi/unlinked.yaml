openapi: 3.0.0
paths:
  /api/v1/categories:
    get:
      responses:
        200: {content: {application/json: {schema: {properties: {data: {items: {$ref: "#/components/schemas/CategoryDTO"}}}}}}}
    post:
      responses:
        201: {headers: {Location: {}}}
  /api/v1/categories/{id}:
    delete: {}
  /api/v1/posts:
    post:
      parameters: [{name: since_id, in: query}]
      requestBody: {content: {application/json: {schema: {properties: {category_id: {}, stripe_id: {}}}}}}
      responses:
        201: {content: {application/json: {schema: {allOf: [{properties: {slug: {}, stripe_id: {}}}, {properties: {author_id: {}}}]}}}}
        400: {content: {application/json: {schema: {properties: {slug: {}}}}}}
  /api/v1/posts/{slug}:
    get: {}
  /api/v1/users/{userId}:
    get: {}
components:
  schemas:
    CategoryDTO:
      properties:
        id: {}
        parent: {$ref: "#/components/schemas/CategoryDTO"}
