# A label may hide a part of itself from the panel in an HTML comment, which the help pages would print.
file(GLOB pages "${FOLDER}/*.html")
foreach(page IN LISTS pages)
  file(READ "${page}" text)
  string(REGEX REPLACE "&lt;!--([A-Za-z]+)--&gt;" "\\1 " plain "${text}")
  if(NOT plain STREQUAL text)
    file(WRITE "${page}" "${plain}")
  endif()
endforeach()
