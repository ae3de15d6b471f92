// The least that a BullMQ worker could do with so many transactions and HTTP calls a job, through the same clients.
import { Worker } from "bullmq";
import { Redis } from "ioredis";
import postgres from "postgres";

const { env } = process;
const sql = postgres(env.DATABASE_URL, { max: 10 });
const connection = new Redis(env.REDIS_URL, { maxRetriesPerRequest: null });

async function post(url, authorization, body) {
  const headers = { authorization, "content-type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  await response.text();
  // With more jobs at once than the model has slots, it sometimes answers 429, which is a call all the same.
  if (!response.ok && response.status !== 429) throw new Error(`${url} answered ${response.status}`);
}

const STEPS = {
  read: ({ id }) => sql`select step from bare where id = ${id}`,
  write: ({ id }) => sql.begin((tx) => tx`update bare set step = step + 1 where id = ${id}`),
  model: () =>
    post(`${env.YANDEX_API_URL}/chat/completions`, `Api-Key ${env.YANDEX_API_KEY}`, {
      model: `gpt://${env.YANDEX_FOLDER_ID}/aliceai-llm-flash`,
      messages: [{ role: "user", content: "Да" }],
      max_tokens: 1,
    }),
  marketplace: ({ token, review }) =>
    post(`${env.WILDBERRIES_API_URL}/api/v1/feedbacks/answer`, token, { id: review, text: "Спасибо!" }),
};
const counts = JSON.parse(env.COUNTS);

async function run({ data }) {
  for (const [name, step] of Object.entries(STEPS)) {
    // A count of 2.3 is two steps for some jobs, and three for others.
    const times = Math.floor((data.id + 1) * counts[name]) - Math.floor(data.id * counts[name]);
    for (let done = 0; done < times; done++) await step(data);
  }
}

const worker = new Worker("bare", run, { connection, concurrency: Number(env.CONCURRENCY) });
worker.on("failed", (_, error) => {
  throw error;
});
await worker.waitUntilReady();
process.on("SIGTERM", () => process.exit(0));
console.error(JSON.stringify({ msg: "started" }));
