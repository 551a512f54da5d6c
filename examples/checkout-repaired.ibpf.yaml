# yaml-language-server: $schema=../ibpf/design.schema.json
ibpf: 1
title: Checkout, repaired
description: >
  The checkout of checkout.ibpf.yaml with its flaws mended. Each repair is marked.

parameters: # each with the participants whose sessions it belongs to
  orderID: [Shopper, Merchant]
  gross: [Shopper, Merchant]
  orderFinished: Merchant
  ShopperOrder: Shopper
  token: TPP
  payerID: Shopper
  result: [Merchant, TPP] # repair: a result says which merchant session was paid
  identity: Merchant

channels:
  UChan1: {from: Shopper, to: Merchant, carries: ShopperOrder}
  MerChan1: {from: Merchant, to: TPP, carries: identity}
  TppChan1: {from: TPP, to: Merchant, carries: token}
  MerChan2: {from: Merchant, to: Shopper, carries: [token, gross]}
  UChan2: {from: Shopper, to: TPP, carries: [token, gross]}
  TppChan2: {from: TPP, to: Shopper, carries: [token, gross, payerID]}
  UChan3: {from: Shopper, to: Merchant, carries: [token, gross, payerID]}
  MerChan3: {from: Merchant, to: TPP, carries: [token, gross, identity]}
  TppChan3: {from: TPP, to: Merchant, carries: result}
  MerChan4: {from: Merchant, to: Shopper, carries: orderID}
  UChan4: {from: Shopper, to: Merchant, carries: orderID}
  MerChan5: {from: Merchant, to: Shopper, carries: orderFinished}

participants:
  Shopper:
    sessions: [a1, a2]
    untrusted: true
    names: {colset: User, terminal: UEnd, memory: UStore} # optional: the paper's names in the net
    steps:
      - {step: Order, create: ShopperOrder, send: UChan1}
      - {step: SendPay, receive: MerChan2, own: gross, send: UChan2}
      - {step: Return, receive: TppChan2, own: payerID, send: UChan3}
      - {step: UUpdate, receive: MerChan4, own: orderID, send: UChan4} # repair: only one's own order
      - {step: Done, receive: MerChan5, keep: orderFinished}

  Merchant:
    sessions: [b1, b2]
    names: {colset: Merch, prefix: Mer, initial: Merch, terminal: MEnd, memory: MStore}
    stores: {MData1: gross, MData3: orderID}
    sessionStores: {MData2: payerID, MData4: result} # repair: no session sees another's payment
    steps:
      - step: RecOrder
        receive: UChan1
        create: [orderID, gross, identity]
        write: [MData1, MData3]
        send: MerChan1
      - {step: SdGross, receive: TppChan1, take: MData1, own: gross, send: MerChan2}
      - step: FinishOrd
        receive: UChan3
        validate: [gross, token, payerID] # repair: the payerID comes through the shopper too
        own: gross
        match: [gross, payerID] # repair: the payer is the one who ordered
        create: identity
        write: MData2
        send: MerChan3
      - step: SdOrderID
        receive: TppChan3
        take: MData3
        own: [orderID, result] # repair: the order of the session that was paid
        write: MData4
        send: MerChan4
      - step: MUpdate
        receive: UChan4
        take: [MData2, MData4]
        validate: [orderID, result]
        own: orderID # repair: the shopper cannot swap it for another
        create: orderFinished for orderID
        keep: [orderID, payerID, result]
        send: MerChan5

  TPP:
    sessions: [c1, c2]
    names: {colset: Tpp, prefix: TPP, initial: Tpp, terminal: TpEnd, memory: TpStore}
    sessionStores: {TpData1: token}
    steps:
      - {step: SdToken, receive: MerChan1, validate: identity, create: token, write: TpData1, send: TppChan1}
      - {step: SetInfo, receive: UChan2, create: payerID, send: TppChan2}
      - step: PayDone
        receive: MerChan3
        take: TpData1 # repair: the token must be the one that was issued, so forging it is no use
        validate: identity
        match: [gross, identity] # repair: the merchant who is paid is the one who set the gross
        create: result
        keep: [gross, token, identity]
        send: TppChan3

configurations:
  two-shoppers:
    vulnerability: pay for one order but check out another
    sessions: {Shopper: 2, Merchant: 2, TPP: 1}
  two-payments:
    vulnerability: mix up two payments that are under way
    sessions: {Shopper: 2, Merchant: 2, TPP: 2}
  tainted-gross:
    vulnerability: tamper with the gross and pay less
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {SendPay: gross}
  tainted-order:
    vulnerability: tamper with the orderID
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {UUpdate: orderID}
  tainted-token:
    vulnerability: tamper with the TPP's token and replay it
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {SendPay: token}
  tainted-merchant-id:
    vulnerability: have the payment go to the attacker's own merchant account
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {FinishOrd: identity}
  exposed-token:
    vulnerability: forge a request with an exposed token
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {SendPay: token}
    exposed: token # a forged token passes every validation
