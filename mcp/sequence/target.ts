import type { Position } from "../model/target.ts";
import { inputTarget } from "./coordinates.ts";
import { type Entity, sequencerType } from "./json.ts";

/** Frames are filed under the nearest such container's name. An empty one files them under no target. */
export function withTarget(
  container: Entity,
  name: string,
  at: Position = { raHours: 0, decDeg: 0 },
  angleDeg = 0,
): Entity {
  const exposureInfo = sequencerType("Utility.ExposureInfo");
  return {
    ...container,
    type: sequencerType("Container.DeepSkyObjectContainer"),
    properties: {
      Target: inputTarget(name, at, angleDeg),
      ExposureInfoListExpanded: false,
      ExposureInfoList: {
        $type: `NINA.Core.Utility.AsyncObservableCollection\`1[[${exposureInfo}]], NINA.Core`,
        $values: [],
      },
    },
  };
}
