import { z } from "zod";
import type { Product } from "./items.ts";

const kopecks = z.int().nonnegative();

/** Amounts are for one unit. */
const itemInput = z.strictObject({
  productId: z.string(),
  category: z.string().default("Посуда"),
  quantity: z.int().positive().default(1),
  /** What the buyer paid. */
  paid: kopecks,
  /** The seller's price, before the marketplace's own discount. By default what was paid. */
  price: kopecks.optional(),
  /** After the marketplace's fees. By default four fifths of the price. */
  payout: kopecks.optional(),
});

const orderInput = z.strictObject({
  items: z.array(itemInput).min(1),
  orderedAt: z.date().optional(),
  customerId: z.string().optional(),
  /** Whose warehouse it ships from. */
  fulfilment: z.enum(["marketplace", "seller"]).default("marketplace"),
});

export interface OrderItem extends Required<Omit<z.output<typeof itemInput>, "productId">> {
  product: Product;
}

export interface OrderReturn {
  /** From 1 within the shop. */
  number: number;
  item: OrderItem;
  quantity: number;
  returnedAt: Date;
}

export interface Order {
  /** From 1 within the shop. Each stand-in makes its own kind of id from it. */
  number: number;
  items: OrderItem[];
  customerId?: string;
  fulfilment: "marketplace" | "seller";
  status: "ordered" | "delivered" | "cancelled";
  orderedAt: Date;
  /** When it was delivered or cancelled. */
  closedAt?: Date;
  returns: OrderReturn[];
}

/** The latest thing that happened to an order, its returns apart. */
export const changedAt = (order: Order) => order.closedAt ?? order.orderedAt;

/** A shop's orders, the same for every marketplace's stand-in. Money is in kopecks, and orders are live objects. */
export class OrderBook {
  readonly #orders: Order[] = [];
  readonly #product: (id: string) => Product;
  #returns = 0;

  constructor(product: (id: string) => Product) {
    this.#product = product;
  }

  add(input: z.input<typeof orderInput>): Order {
    const { items, orderedAt = new Date(), ...rest } = orderInput.parse(input);
    const order: Order = {
      ...rest,
      number: this.#orders.length + 1,
      items: items.map(({ productId, paid, price = paid, payout = Math.round(price * 0.8), ...item }) => ({
        ...item,
        product: this.#product(productId),
        paid,
        price,
        payout,
      })),
      status: "ordered",
      orderedAt,
      returns: [],
    };
    this.#orders.push(order);
    return order;
  }

  /** In the order they were added. */
  all(): readonly Order[] {
    return this.#orders;
  }

  /** As the product's latest order gives it. */
  categoryOf({ id }: Product): string | undefined {
    return this.#orders.flatMap(({ items }) => items).findLast(({ product }) => product.id === id)?.category;
  }

  deliver(order: Order, at = new Date()): Order {
    return this.#close(order, "delivered", at);
  }

  cancel(order: Order, at = new Date()): Order {
    return this.#close(order, "cancelled", at);
  }

  /** By default, one unit of the first item. */
  takeBack(order: Order, what: { productId?: string; quantity?: number; at?: Date } = {}): OrderReturn {
    const { productId, quantity = 1, at = new Date() } = what;
    const item = order.items.find(({ product }) => productId === undefined || product.id === productId);
    if (!item) throw new Error(`Order ${order.number} has no product ${productId}`);
    if (order.status !== "delivered" || at < changedAt(order)) throw new Error("Only what was delivered comes back");
    const kept = order.returns.reduce((left, back) => left - (back.item === item ? back.quantity : 0), item.quantity);
    if (!Number.isInteger(quantity) || quantity < 1 || quantity > kept) {
      throw new Error(`The buyer has ${kept} of ${item.product.id}, and can't return ${quantity}`);
    }
    const back = { number: ++this.#returns, item, quantity, returnedAt: at };
    order.returns.push(back);
    return back;
  }

  #close(order: Order, status: Order["status"], at: Date): Order {
    if (order.status !== "ordered") throw new Error(`Order ${order.number} is already ${order.status}`);
    if (at < order.orderedAt) throw new Error(`Order ${order.number} was not yet placed at that time`);
    return Object.assign(order, { status, closedAt: at });
  }
}
