import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { endReader, inFolder, startReader } from "../../mcp/frames/headers/reader.ts";
import { tempDir } from "../support/observatory.ts";
import { put } from "./files.ts";

it("ends its process when it is told to, and answers the next request with another", async () => {
  const dir = tempDir();
  const path = put(join(dir, "a.csv"), "a,b");
  const kill = vi.spyOn(process, "kill");
  startReader();
  expect(inFolder(dir, "text", path)).toBe("a,b");
  endReader();
  const [pid] = kill.mock.calls[0]!;
  kill.mockRestore();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), { timeout: 20_000 });
  expect(inFolder(dir, "text", path)).toBe("a,b");
});
