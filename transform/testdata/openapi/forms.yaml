openapi: 3.1.0
info: {title: Every form of link}
servers:
  - url: https://{region}.example/{version}/
    variables:
      region: {default: eu}
      version: {default: v1, enum: [v1, v2]}
paths:
  /login:
    post:
      responses:
        2XX:
          links:
            byRef:
              operationRef: "#/paths/~1users~1%7Bid%7D/get"
              parameters: {path.id: $response.body#/auth.user}
            chained: {$ref: "#/components/links/First"}
            header:
              operationId: report
              parameters: {x-tenant: "t_{$response.header.Tenant}", format: csv}
            secret:
              operationId: refresh
              requestBody: {refreshToken: $response.body#/refreshToken}
        401: {description: refused}
  /users/{id}:
    parameters:
      - {name: id, in: path}
    get:
      responses:
        default:
          links:
            pair:
              operationId: getRepo
              parameters: {owner: $request.path.id, repo: $response.body#/repos/*/name}
            half:
              operationId: getRepo
              parameters: {owner: $response.body#/organisation}
            wholeBody:
              operationId: updateUser
              requestBody: $response.body
    put:
      operationId: updateUser
      requestBody:
        content:
          application/json:
            schema: {properties: {teamId: {type: string}, name: {type: string}}}
  /repos/{owner}/{repo}:
    get: {operationId: getRepo, responses: {200: {}, 404: {}}}
  /search:
    get:
      operationId: search
      parameters:
        - {name: ids, in: query, schema: {type: array}}
        - {name: page, in: query}
      responses:
        200:
          links:
            next:
              operationId: search
              parameters: {page: $response.body#/next, ids: $request.query.ids}
  /report:
    get:
      operationId: report
      parameters:
        - {name: X-Tenant, in: header}
        - {name: format, in: query}
  /refresh:
    post: {operationId: refresh}
  /health:
    get: {}
components:
  links:
    First: {$ref: "#/components/links/Second"}
    Second:
      operationId: search
      parameters: {ids: $response.body#/favourites}
