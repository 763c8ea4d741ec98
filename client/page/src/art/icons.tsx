/** The icons, drawn with one pen on a grid of 24. */

const PATHS = {
  arrow: "M4 12h16m-6-6 6 6-6 6",
  back: "M15 5l-7 7 7 7",
  bell: "M5 17h14c-2-2-2-4-2-7a5 5 0 0 0-10 0c0 3 0 5-2 7M10 21h4M2 8q0-3 2-5M22 8q0-3-2-5",
  book: "M12 6Q8 3 3 5v14q5-2 9 1 4-3 9-1V5q-5-2-9 1v14",
  bot: "M5 8h14v12H5ZM12 8V4M9 13v1M15 13v1M2 13v3M22 13v3",
  chair: "M7 12V4h10v8M4 10v7h16v-7M7 17v4M17 17v4M7 13h10",

  close: "M6 6l12 12M18 6 6 18",
  code: "M4 4h6v6H4ZM14 4h6v6h-6ZM4 14h6v6H4ZM14 14h2v2M20 14v6h-6",
  cup: "M7 4h10v6a5 5 0 0 1-10 0ZM7 6H3q0 6 5 6M17 6h4q0 6-5 6M12 15v5M8 20h8",
  down: "M12 5v14m-6-6 6 6 6-6",
  eye: "M2 12q10-13 20 0-10 13-20 0M12 10a2 2 0 1 0 .1 0",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8ZM10 21h4",
  leave: "M10 4H5v16h5M10 12h11m-4-4 4 4-4 4",
  menu: "M4 6h16M4 12h16M4 18h16",

  muted: "M3 9h4l5-4v14l-5-4H3ZM16 9l6 6m0-6-6 6",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  people: "M9 4a3.5 3.5 0 1 0 .1 0M2 20q1-6 7-6t7 6M16 5q5 3 0 6M19 15q3 1 3 5",

  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  sound: "M3 9h4l5-4v14l-5-4H3ZM16 9q2 3 0 6M19 6q4 6 0 12",
  star: "M12 3l2.7 5.8 6.3.8-4.6 4.4 1.2 6.2-5.6-3-5.6 3 1.2-6.2L3 9.6l6.3-.8Z",
  talk: "M4 5h16v11h-9l-5 4v-4H4Z",
  up: "M12 19V5m-6 6 6-6 6 6",
  wifi: "M2 9q10-9 20 0M6 13q6-5 12 0M10 17q2-1.5 4 0M12 20v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
