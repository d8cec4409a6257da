// Zooms and pans a picture inside an element that scrolls. Panning is scrolling, so the keys and the wheel do it too.

import type { DOMAttributes, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { useRemembered, useRememberedScroll } from "../navigation.js";

export const ZOOM_STEP = 1.25;
/** A picture first shrinks no further than this, which leaves its smallest text 11 pixels high. */
const MIN_READABLE_SCALE = 11 / 12;
const MIN_SCALE = 0.05;
const MAX_SCALE = 4;
/** The room that a fitted picture leaves around itself. */
const MARGIN = 4;
/** A pointer that moves less than this has clicked, and not dragged. */
const DRAG_THRESHOLD = 4;

interface Point {
  x: number;
  y: number;
}

export interface Zoom {
  /** It is undefined until the room for the picture has been measured. */
  scale: number | undefined;
  zoomTo: (scale: number) => void;
  fit: () => void;
  /** For the element that scrolls. */
  handlers: DOMAttributes<HTMLDivElement>;
}

export function useZoom(viewport: RefObject<HTMLDivElement | null>, size: { width: number; height: number }): Zoom {
  const [scale, setScale] = useRemembered<number | undefined>("scale", undefined);
  /** The point of the picture, and the point of the window at which it is to stay during a zoom. */
  const anchor = useRef<{ inPicture: Point; inWindow: Point }>(undefined);
  const drag = useRef<{ from: Point; hasMoved: boolean }>(undefined);
  useRememberedScroll(viewport, scale !== undefined);

  const fittingScale = (): number => {
    const { offsetWidth = 0, offsetHeight = 0 } = viewport.current ?? {};
    return Math.min(1, (offsetWidth - MARGIN) / size.width, (offsetHeight - MARGIN) / size.height);
  };
  const pictureCorner = (): Point => viewport.current?.firstElementChild?.getBoundingClientRect() ?? { x: 0, y: 0 };
  const zoomTo = (wanted: number, around?: Point): void => {
    const bounds = viewport.current?.getBoundingClientRect();
    if (!bounds || scale === undefined) return;
    const inWindow = around ?? { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
    const corner = pictureCorner();
    anchor.current = {
      inWindow,
      inPicture: { x: (inWindow.x - corner.x) / scale, y: (inWindow.y - corner.y) / scale },
    };
    setScale(Math.min(MAX_SCALE, Math.max(MIN_SCALE, wanted)));
  };

  useLayoutEffect(() => {
    if (scale === undefined) return setScale(Math.max(MIN_READABLE_SCALE, fittingScale()));
    if (!anchor.current) return;
    const { inPicture, inWindow } = anchor.current;
    const corner = pictureCorner();
    viewport.current?.scrollBy(
      corner.x + inPicture.x * scale - inWindow.x,
      corner.y + inPicture.y * scale - inWindow.y,
    );
    anchor.current = undefined;
  }, [scale]);

  const current = scale ?? 1;
  const handlers: Zoom["handlers"] = {
    // A pinch on a touchpad arrives as the wheel with the control key.
    onWheel(event) {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const steps = Math.max(-1, Math.min(1, -event.deltaY / 50));
      zoomTo(current * ZOOM_STEP ** steps, { x: event.clientX, y: event.clientY });
    },
    onKeyDown(event) {
      const scales: Record<string, number> = {
        "+": current * ZOOM_STEP,
        "=": current * ZOOM_STEP,
        "-": current / ZOOM_STEP,
        "0": fittingScale(),
      };
      const wanted = scales[event.key];
      if (wanted !== undefined && !event.ctrlKey && !event.metaKey) zoomTo(wanted);
    },
    onPointerDown(event) {
      // A finger scrolls by itself, and a press beside the content is on a scroll bar.
      const isOnScrollBar =
        event.target === event.currentTarget &&
        (event.offsetX >= event.currentTarget.clientWidth || event.offsetY >= event.currentTarget.clientHeight);
      const pans = event.pointerType !== "touch" && event.button === 0 && !isOnScrollBar;
      drag.current = pans ? { from: { x: event.clientX, y: event.clientY }, hasMoved: false } : undefined;
    },
    onPointerMove(event) {
      if (!drag.current || event.buttons !== 1) return;
      const { from, hasMoved } = drag.current;
      if (!hasMoved && Math.hypot(event.clientX - from.x, event.clientY - from.y) < DRAG_THRESHOLD) return;
      // The click that ends the drag then goes to this element, and not to a link.
      event.currentTarget.setPointerCapture(event.pointerId);
      event.currentTarget.scrollBy(from.x - event.clientX, from.y - event.clientY);
      drag.current = { from: { x: event.clientX, y: event.clientY }, hasMoved: true };
    },
    onPointerUp: () => (drag.current = undefined),
    // A browser would otherwise drag the link under the pointer.
    onDragStart: (event) => event.preventDefault(),
  };
  return { scale, zoomTo, fit: () => zoomTo(fittingScale()), handlers };
}
