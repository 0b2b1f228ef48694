{
  /** Reads what packing.py wrote, onto the end of `values`. A message's number is then its place there. */
  Referee.unpack = (parts, values = []) => {
    for (const part of parts) {
      if (Array.isArray(part)) {
        values.push(part.map((number) => values[number]));
      } else if (typeof part === "object") {
        const [[keys, fields]] = Object.entries(part);
        values.push(Object.fromEntries(values[keys].map((key, at) => [key, values[fields[at]]])));
      } else {
        values.push(part);
      }
    }
    return values;
  };
}
