# Who owns what in shop.yaml. Try: cpnx replay shop.yaml access.log --policy shop-policy.yaml
cpnx-policy: 1
identity: token
caller:
- in: POST /login
  name: $request.body#/email
objects:
  basket:
    shown:
    - in: POST /login
      id: /basketId
      owner: caller
    private:
    - GET /baskets/{basketId}
    - in: POST /orders
      id: $request.body#/basketId
  order:
    shown:
    - in:
      - GET /orders
      - POST /orders
      id: /id
      owner: caller
    private:
    - GET /orders/{orderId}
