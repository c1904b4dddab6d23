type Entity = { type: string; items?: Entity[]; fields?: object };

const STRATEGY = { $type: "NINA.Sequencer.Container.ExecutionStrategy.SequentialStrategy, NINA.Sequencer" };

/** What a person might put together in a minute: it points west and waits, with no thought for weather or a stow. */
export function personsSequence(seconds: number): Record<string, unknown> {
  let lastId = 0;
  const write = ({ type, items, fields }: Entity, parent?: string): Record<string, unknown> => {
    const $id = String(++lastId);
    const contents = items && { Strategy: STRATEGY, Items: { $values: items.map((item) => write(item, $id)) } };
    const Parent = parent ? { $ref: parent } : null;
    return { $id, $type: `NINA.Sequencer.${type}, NINA.Sequencer`, ...fields, ...contents, Parent };
  };
  const steps = [
    { type: "SequenceItem.Telescope.UnparkScope" },
    { type: "SequenceItem.Telescope.SlewScopeToAltAz", fields: { Coordinates: { AltDegrees: 60, AzDegrees: 270 } } },
    { type: "SequenceItem.Utility.WaitForTimeSpan", fields: { Time: seconds } },
  ];
  return write({
    type: "Container.SequenceRootContainer",
    items: [
      { type: "Container.StartAreaContainer", items: [] },
      { type: "Container.TargetAreaContainer", items: steps },
      { type: "Container.EndAreaContainer", items: [] },
    ],
  });
}
