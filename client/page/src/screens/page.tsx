/** The whole page, for a phone or for the TV. */

import { isTv } from "../link";
import { Sheets } from "../sheets/sheets";
import { atTable, screen } from "../state/screen";
import { Ended } from "./ended";
import { Phone } from "./phone";
import { Tv } from "./tv";
import { Welcome } from "./welcome";

export function Page() {
  if (atTable.value && isTv) return <Tv />;
  return (
    <>
      {atTable.value ? <Phone /> : screen.value === "ended" ? <Ended /> : <Welcome />}
      <Sheets />
    </>
  );
}
