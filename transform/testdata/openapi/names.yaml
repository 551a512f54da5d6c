openapi: 3.0.0
info: {title: "<b>*) \"Größe\" \\ \e[31m"}
paths:
  "/注文/(*\"x\")":
    get:
      operationId: val
      responses:
        200:
          links:
            a: {operationId: "1 + 1", parameters: {fun: "$response.body#/a\"b", c: $response.body#/c}}
            b: {operationId: "1-1", parameters: {番号: $response.body#/ID}}
  /a/{fun}/{c}:
    get: {operationId: "1 + 1"}
  /é/{番号}:
    get: {operationId: "1-1"}
