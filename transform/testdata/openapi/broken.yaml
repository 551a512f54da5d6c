openapi: 3.0.0
info: 7
paths:
  /a:
    get:
      responses:
        200:
          content: {application/json: {schema: {$ref: "https://schemas.example/a.json"}}}
          links:
            noTarget: {}
            wrongId: {operationId: nobody}
            wrongRef: {operationRef: "#/paths/~1c/get"}
            circle: {$ref: "#/components/links/Circle"}
            outside: {$ref: "../outside.yaml"}
            missingFile: {$ref: "missing.yaml#/x"}
            badExpression: {operationId: b, parameters: {bid: $reply.id}}
            noBody: {operationId: b, parameters: {bid: $request.body#/id}}
            strays: {operationId: b, parameters: {x: $response.body#/x, y: $response.body#/y}}
            otherName: {operationId: nobody}
            otherName: {operationId: b, parameters: {id: $response.body#/id}}
  /b/{bid}:
    get: {operationId: b}
components:
  links:
    Circle: {$ref: "#/components/links/Circle"}
