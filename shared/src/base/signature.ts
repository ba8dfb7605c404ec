/** Every hand-over note says this, so that one pasted into a later session is known for a copy. */
export const NOTE_SIGNATURE = "Hand-over note from Leftoff";
