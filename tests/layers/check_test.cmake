# cmake -Dcheck=check_layers.cmake -Dscratch=FOLDER -P check_test.cmake
cmake_minimum_required(VERSION 3.22)

# Checks a tree of one file. An empty `complaint` means that it must pass.
function(expect file header complaint)
    file(REMOVE_RECURSE ${scratch})
    file(WRITE ${scratch}/${file} "#include ${header}\n")
    execute_process(COMMAND ${CMAKE_COMMAND} -Droot=${scratch} -P ${check} RESULT_VARIABLE status ERROR_VARIABLE said)
    if((complaint STREQUAL "" AND NOT status EQUAL 0) OR
       (NOT complaint STREQUAL "" AND (status EQUAL 0 OR NOT said MATCHES "${complaint}")))
        message(SEND_ERROR "${file} with ${header} gave status ${status}: ${said}")
    endif()
endfunction()

expect(app/ui/pages/a.cpp [["engine/base/text.h"]] "")
expect(app/course/worksheet/a.h [["app/draw/canvas/canvas.h"]] "")
expect(app/course/study/a.h [["app/draw/canvas/canvas.h"]] "may not include")
expect(engine/graph/a.cpp [["engine/cost/cost.h"]] "may not include")
expect(engine/graph/a.cpp [[<app/platform/http.h>]] "may not include")
expect(engine/base/a.cpp [["engine/base/../model/spec.h"]] "may not include")
expect(engine/base/a.cpp [["../model/spec.h"]] "may not include")
expect(app/other/a.cpp [[<vector>]] "in no layer")
