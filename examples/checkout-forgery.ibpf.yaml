# yaml-language-server: $schema=../ibpf/design.schema.json
ibpf: 1
title: Checkout, under forgery
description: >
  The reconstructed checkout of checkout.ibpf.yaml, in the two kinds of attack that the paper lists in Table I
  but does not try in Table II.

parameters: # each with the participants whose sessions it belongs to
  orderID: [Shopper, Merchant]
  gross: [Shopper, Merchant]
  orderFinished: Merchant
  ShopperOrder: Shopper
  token: TPP
  payerID: Shopper
  result: TPP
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
      - {step: UUpdate, receive: MerChan4, send: UChan4}
      - {step: Done, receive: MerChan5, keep: orderFinished}

  Merchant:
    sessions: [b1, b2]
    names: {colset: Merch, prefix: Mer, initial: Merch, terminal: MEnd, memory: MStore}
    stores: {MData1: gross, MData2: payerID, MData3: orderID, MData4: result}
    steps:
      - step: RecOrder
        receive: UChan1
        create: [orderID, gross, identity]
        write: [MData1, MData3]
        send: MerChan1
      - {step: SdGross, receive: TppChan1, take: MData1, own: gross, send: MerChan2}
      - step: FinishOrd
        receive: UChan3
        validate: [gross, token]
        own: gross
        create: identity
        write: MData2
        send: MerChan3
      # The flaw: from here on, nothing ties the orderID to the session that was paid.
      - {step: SdOrderID, receive: TppChan3, take: MData3, write: MData4, send: MerChan4}
      - step: MUpdate
        receive: UChan4
        take: [MData2, MData4]
        validate: [orderID, result]
        create: orderFinished for orderID
        keep: [orderID, payerID, result]
        send: MerChan5

  TPP:
    sessions: [c1, c2]
    names: {colset: Tpp, prefix: TPP, initial: Tpp, terminal: TpEnd, memory: TpStore}
    steps:
      - {step: SdToken, receive: MerChan1, validate: identity, create: token, send: TppChan1}
      - {step: SetInfo, receive: UChan2, create: payerID, send: TppChan2}
      - step: PayDone
        receive: MerChan3
        validate: identity
        create: result
        keep: [gross, token, identity]
        send: TppChan3

configurations:
  tainted-merchant-id:
    vulnerability: have the payment go to the attacker's own merchant account
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {FinishOrd: identity}
  exposed-token:
    vulnerability: forge a request with an exposed token
    sessions: {Shopper: 1, Merchant: 1, TPP: 1}
    taint: {SendPay: token}
    exposed: token # a forged token passes every validation
