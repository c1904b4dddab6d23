import { expect, test } from "vitest";
import { treeSchema } from "../../mcp/nina/sequence.ts";
import { mayWatchMonitor } from "../../mcp/observatory/sequence-status.ts";

test.each([
  [{ Name: "Wiederholen, wenn sicher_Condition" }, true],
  [{ Name: "安全时循环_Condition" }, true],
  [{ Name: "Loop while safe_Condition" }, true],
  [{ Name: "Wiederholen_Condition", Iterations: 3, CompletedIterations: 0 }, false],
  [{ Name: "Boucler jusqu'à_Condition", RemainingTime: "01:00:00" }, false],
  [{ Name: "循环_Condition", Altitude: 30 }, false],
])("a sequence with the condition %j may watch the monitor: %s", (condition, watches) => {
  const tree = treeSchema.parse([{ GlobalTriggers: [] }, { Name: "Ziele_Container", Conditions: [condition] }]);
  expect(mayWatchMonitor(tree)).toBe(watches);
});
