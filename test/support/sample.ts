import path from "node:path";
import { stubGh } from "./gh";
import { billingApi } from "./sample/billing-api";
import { storefront } from "./sample/storefront";
import { webhookService } from "./sample/webhook-service";
import { type Home, folderOf } from "./transcript";

/**
 * Fills a scratch home with a few weeks of work by both agents, in three real repositories under `<home>/code`.
 * A `gh` in `<home>/bin` knows their pull requests. The session `sessions.signatures` waits for the user for as long
 * as the process `pid` lives, and `sessions.invoicePdf` counts as running for some minutes.
 */
export function buildSample(where: Home, { pid = process.pid } = {}) {
  const home = folderOf(where);
  const gh = stubGh({ home });
  const place = (name: string) => ({ home, gh, folder: path.join(home, "code", name) });
  const webhooks = webhookService(place("webhook-service"));
  const billing = billingApi(place("billing-api"));
  const shop = storefront(place("storefront"));
  webhooks.sessions.signatures.live("waiting", pid);
  return {
    home,
    gh,
    repositories: { ...webhooks.repositories, ...billing.repositories, ...shop.repositories },
    sessions: { ...webhooks.sessions, ...billing.sessions, ...shop.sessions },
  };
}
