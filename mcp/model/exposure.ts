/** How a frame is taken. What is left out is the camera's own setting, or does not apply to this type of frame. */
export interface Exposure {
  filter?: string;
  seconds?: number;
  gain?: number;
  offset?: number;
  binning?: number;
}

/** Frames to take now. */
export interface Shots {
  exposure: Exposure;
  count: number;
}

export const countFrames = (shots: Shots[]): number => shots.reduce((sum, { count }) => sum + count, 0);
