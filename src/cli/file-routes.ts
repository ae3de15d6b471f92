import { mapValues, omit } from "es-toolkit";
import type { RouteFor } from "../app/replies/drafting/draft-file.ts";
import { withKnown } from "../domain/models/catalogue.ts";
import { type Chains, DEFAULT_ROUTES } from "../domain/models/routing.ts";
import { workaroundsIn } from "../models/diagnosis.ts";
import type { Ledger } from "../models/gateway.ts";
import { createGateway } from "../service/gateway.ts";
import { createLogger } from "../service/logger.ts";
import type { Settings } from "../service/settings.ts";
import { storedRouting } from "../service/stored-routes.ts";

const ESTIMATED = "The provider reports no usage, so its cost is estimated from the lengths of the texts.";

/** The way to the models for `draft` and `check`. Each trouble of a model is told once, on standard error. */
export class FileRoutes {
  private readonly told = new Set<string>();
  private readonly gateway;
  /** Empty until `load`, so that nothing is sent along a route that the store has not been asked about. */
  private loaded: Chains;

  constructor(private readonly settings: Settings) {
    // The log has a line for every failed call, which would bury the rest.
    const log = createLogger(settings.logLevel === "debug" ? "debug" : "silent");
    this.gateway = createGateway(settings, log, undefined, {
      onFailure: (model, { cause, cure }) => this.tell(model, `${cause} ${cure}`),
    });
    this.loaded = this.gateway.chains(DEFAULT_ROUTES, []);
  }

  get hasModels(): boolean {
    return this.gateway.hasModels;
  }

  /** Takes the store's routes and options, or the defaults where there is no store. */
  async load(): Promise<Chains> {
    const { routes = DEFAULT_ROUTES, catalogue = [] } = (await storedRouting(this.settings)) ?? {};
    this.loaded = this.gateway.chains(routes, withKnown(catalogue, this.gateway.known));
    return this.loaded;
  }

  /** Everything but the prompt that decides what a model answers. */
  get identity(): unknown {
    const chains = mapValues(this.loaded, (chain) => chain.map((model) => omit(model, ["price"])));
    // A provider's model is the same at any address, but the admin's own is known only by its address.
    return [chains, this.settings.providers.own?.url];
  }

  readonly routeFor: RouteFor = (ledger) => this.gateway.router(this.loaded, this.watched(ledger));

  private watched(ledger: Ledger): Ledger {
    return {
      recall: (promptHash) => ledger.recall(promptHash),
      open: async (call) => {
        const close = await ledger.open(call);
        return (result) => {
          for (const workaround of workaroundsIn(result.leftOut)) this.tell(call.model, workaround);
          if (result.estimated) this.tell(call.model, ESTIMATED);
          return close(result);
        };
      },
    };
  }

  private tell(model: string, text: string): void {
    const line = `${model}: ${text}`;
    if (!this.told.has(line)) console.error(line);
    this.told.add(line);
  }
}
