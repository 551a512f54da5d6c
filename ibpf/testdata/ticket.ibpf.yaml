ibpf: 1
parameters:
  request: Client
  ticket: [Client, Server]
channels:
  Up: {from: Client, to: Server, carries: request}
  Down: {from: Server, to: Client, carries: ticket}
participants:
  Client:
    sessions: 2
    untrusted: true
    steps:
      - {step: Ask, create: request, send: Up}
      - {step: Get, receive: Down, own: ticket, keep: ticket}
  Server:
    sessions: [s1]
    stores: {Open: request}
    steps:
      - {step: Accept, receive: Up, validate: request, write: Open}
      - {step: Issue, take: Open, create: ticket, keep: request, send: Down}
configurations:
  plain:
  tainted: {taint: {Ask: request}}
