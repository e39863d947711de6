#include "emulator.h"

#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"

extern char **environ;

static bool succeeds(char *const *command) {
    pid_t child;
    int status;
    errno = posix_spawnp(&child, command[0], NULL, NULL, command, environ);
    if (errno != 0 || waitpid(child, &status, 0) < 0) err(1, "cannot run %s", command[0]);
    return status == 0;
}

bool emulate(struct emulation launch) {
    char folder[] = "/tmp/wavelift-XXXXXX";
    if (!mkdtemp(folder)) err(1, "cannot make a folder in /tmp");
    char code[64], buffer[64];
    sprintf(code, "%s/code.hsaco", folder);
    sprintf(buffer, "%s/buffer", folder);
    write_file(code, launch.code, launch.code_size);
    write_file(buffer, launch.buffer, launch.buffer_size);

    char grid[32], block[32], stack[32], input[80], output[80];
    sprintf(grid, "--grid=%u", launch.work_items);
    sprintf(block, "--block=%u", launch.group_size);
    sprintf(stack, "--dynamic-stack=%u", launch.dynamic_stack_bytes);
    sprintf(input, "--arg=file=%s", buffer);
    sprintf(output, "--save=0=%s", buffer);
    char *command[] = {"wavelift", "run", code, "--kernel", (char *)launch.kernel, grid, block, stack, input, output, NULL};
    bool finished = succeeds(command);

    size_t size;
    char *results = read_file(buffer, &size);
    memcpy(launch.buffer, results, size < launch.buffer_size ? size : launch.buffer_size);
    free(results);
    unlink(code);
    unlink(buffer);
    rmdir(folder);
    return finished;
}
