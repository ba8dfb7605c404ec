/** Runs a few jobs at a time. A job whose key is already waiting or running shares that one's result. */
export class Queue<Result> {
  private readonly inFlight = new Map<string, Promise<Result>>();
  private readonly waiting: (() => void)[] = [];

  constructor(private freeSlots: number) {}

  run(key: unknown[], job: () => Promise<Result>): Promise<Result> {
    const name = JSON.stringify(key);
    const result = this.inFlight.get(name) ?? this.inTurn(job).finally(() => this.inFlight.delete(name));
    this.inFlight.set(name, result);
    return result;
  }

  private async inTurn(job: () => Promise<Result>): Promise<Result> {
    if (this.freeSlots > 0) this.freeSlots--;
    else await new Promise<void>((start) => this.waiting.push(start));
    try {
      return await job();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.freeSlots++;
    }
  }
}
