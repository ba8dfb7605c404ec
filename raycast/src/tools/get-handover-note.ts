import { engine } from "../host/engine";

type Input = {
  /** The session's id, from Find Sessions. */
  id: string;
};

export default async function getHandoverNote({ id }: Input): Promise<string> {
  return engine().handover({ session: await engine().session({ id }) });
}
