import { chosenLanguage, LANGUAGES, language } from "../words";
import { Button } from "./buttons";

/** Each of the other languages, under its own name. */
export function LanguageSwitch() {
  const others = Object.entries(LANGUAGES).filter(([code]) => code !== language.value);
  const choose = (code: string) => () => {
    chosenLanguage.value = code;
  };
  return (
    <>
      {others.map(([code, name]) => (
        <Button key={code} class="link" lang={code} data-language={code} onClick={choose(code)}>
          {name}
        </Button>
      ))}
    </>
  );
}
