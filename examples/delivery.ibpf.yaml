# yaml-language-server: $schema=../ibpf/design.schema.json
ibpf: 1
title: Meal delivery
description: >
  A restaurant platform takes the payment and books a courier at the same time (concurrent routing). The diner pays
  by card or with a voucher (conditional routing). The card route checks the price, and the voucher route forgets to.

parameters:
  basket: Diner
  price: [Diner, Platform]
  voucher: Diner
  receipt: [Platform, Bank]
  address: [Diner, Platform]
  parcel: [Diner, Platform, Courier]

channels:
  Orders: {from: Diner, to: Platform, carries: basket}
  Quotes: {from: Platform, to: Diner, carries: price}
  CardPayments: {from: Diner, to: Bank, carries: price}
  VoucherPayments: {from: Diner, to: Bank, carries: [price, voucher]}
  Receipts: {from: Bank, to: Platform, carries: receipt}
  Bookings: {from: Platform, to: Courier, carries: address}
  Acceptances: {from: Courier, to: Platform, carries: parcel}
  Handovers: {from: Platform, to: Courier, carries: parcel}
  Deliveries: {from: Courier, to: Diner, carries: parcel}

participants:
  Diner:
    sessions: 2
    untrusted: true
    steps:
      - {step: PlaceOrder, create: basket, send: Orders}
      - choice:
          - {step: PayByCard, receive: Quotes, own: price, send: CardPayments}
          - {step: PayByVoucher, receive: Quotes, own: price, create: voucher, send: VoucherPayments}
      - {step: Eat, receive: Deliveries, own: parcel, keep: parcel}

  Platform:
    sessions: 2
    sessionStores: {Basket: basket, Destination: address, Paid: receipt, Booked: parcel}
    steps:
      - {step: TakeOrder, receive: Orders, validate: basket, create: address, write: [Basket, Destination]}
      - parallel:
          - - {step: Quote, take: Basket, create: price, send: Quotes}
            - {step: GetReceipt, receive: Receipts, own: receipt, write: Paid}
          - - {step: Book, take: Destination, send: Bookings}
            - {step: GetCourier, receive: Acceptances, own: parcel, write: Booked}
      - {step: HandOver, take: [Paid, Booked], keep: [receipt, parcel], send: Handovers}

  Bank:
    sessions: 1
    steps:
      - choice:
          - step: ChargeCard
            receive: CardPayments
            validate: price
            create: receipt
            keep: price
            send: Receipts
          - step: RedeemVoucher
            receive: VoucherPayments
            validate: voucher # the flaw: the price is not validated
            match: [price, voucher]
            create: receipt
            keep: [price, voucher]
            send: Receipts

  Courier:
    sessions: 2
    steps:
      - {step: Accept, receive: Bookings, create: parcel, send: Acceptances}
      - {step: Deliver, receive: Handovers, own: parcel, keep: parcel, send: Deliveries}

configurations:
  two-diners:
    vulnerability: get a meal that another diner paid for
  cheap-by-card:
    vulnerability: lower the price of a card payment
    sessions: {Diner: 1, Platform: 1, Courier: 1}
    taint: {PayByCard: price}
  cheap-by-voucher:
    vulnerability: lower the price of a voucher payment
    sessions: {Diner: 1, Platform: 1, Courier: 1}
    taint: {PayByVoucher: price}
