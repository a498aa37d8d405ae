// A Vulkan driver that is lavapipe with the faults of a real card. Each variable counts from 1.
//
//   LOSE=n     From the nth wait on, the device is lost, as after a watchdog's reset.
//   DROP=n     The nth submission reports success without running, as wgpu treats work that Metal aborted.
//   SKIP=n     In the nth submission that has dispatches, they do nothing, though its copies run.
//   CUT=n      The same, but its first dispatch runs.
//   AGAIN=1    The fault recurs in every later submission.
//   TIMES=1    No fault: prints the dispatches and seconds of each submission, and whether it has a new kernel.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vulkan.h>

static PFN_vkGetDeviceProcAddr real_device_function;
static PFN_vkWaitSemaphores real_wait;
static PFN_vkQueueSubmit real_submit;
static PFN_vkCmdDispatch real_dispatch;
static PFN_vkCmdBindPipeline real_bind;
static PFN_vkQueueWaitIdle wait_idle;
static int waits, submissions, computations, dispatches;
static bool has_new_kernel;

static void *lavapipe(const char *symbol) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), symbol); }

static int setting(const char *name) { return getenv(name) ? atoi(getenv(name)) : 0; }

static bool strikes(const char *fault, int count, bool recurs) {
    int first = setting(fault);
    bool due = first && (count == first || (recurs && count > first));
    if (due) fprintf(stderr, "faulty driver: %s\n", fault);
    return due;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static VkResult wait(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    VkResult result = real_wait(device, info, timeout);
    return strikes("LOSE", ++waits, true) ? VK_ERROR_DEVICE_LOST : result;
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (dispatches++ > 0 && strikes("CUT", computations + 1, setting("AGAIN"))) return;
    if (!strikes("SKIP", computations + 1, setting("AGAIN"))) real_dispatch(commands, x, y, z);
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    static VkPipeline seen[4096];
    int place = 0;
    while (place < 4095 && seen[place] && seen[place] != pipeline) place++;
    has_new_kernel |= seen[place] != pipeline;
    seen[place] = pipeline;
    real_bind(commands, point, pipeline);
}

// wgpu submits one batch a call.
static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    VkSubmitInfo batch = batches[0];
    if (strikes("DROP", ++submissions, setting("AGAIN"))) batch.commandBufferCount = 0;
    double start = now();
    VkResult result = real_submit(queue, count, &batch, fence);
    if (dispatches && setting("TIMES")) {
        wait_idle(queue);
        fprintf(stderr, "submission: %d dispatches, %.4f s%s\n", dispatches, now() - start,
                has_new_kernel ? " compiling" : "");
    }
    computations += dispatches > 0;
    dispatches = 0;
    has_new_kernel = false;
    return result;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
    PFN_vkVoidFunction found = real_device_function(device, name);
    if (!found) return found;
    if (!strncmp(name, "vkWaitSemaphores", 16)) {
        real_wait = (void *)found;
        return (void *)wait;
    }
    if (!strcmp(name, "vkQueueSubmit")) {
        real_submit = (void *)found;
        wait_idle = (void *)real_device_function(device, "vkQueueWaitIdle");
        return (void *)submit;
    }
    if (!strcmp(name, "vkCmdBindPipeline")) {
        real_bind = (void *)found;
        return (void *)bind;
    }
    if (!strcmp(name, "vkCmdDispatch")) {
        real_dispatch = (void *)found;
        return (void *)dispatch;
    }
    return found;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkVoidFunction found = ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name);
    if (!found || strcmp(name, "vkGetDeviceProcAddr")) return found;
    real_device_function = (void *)found;
    return (void *)device_function;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((VkResult (*)(uint32_t *))lavapipe(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name);
}
